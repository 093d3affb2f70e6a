"""What students see and touch. Only this part of the package draws anything.

style        one look for every figure
curves       costs after a run; `live_curves` draws them during one
pictures     examples, mistakes, weights and feature maps
plane        points and decision boundaries
reports      tables, intervals, the published runs, and library source
scoreboard   several models on their test sets
suspects     the trainers of chapter 3's bug hunt
labs/        figures with controls
"""
