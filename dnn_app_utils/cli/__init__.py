"""Getting the notebooks to people: open, copy, present and grade them.

main        the `dnn-course` command; commands, marking and training hold its sub-commands
notebooks   the course's notebooks, blank and solved
folders     copies of them, which never replace anyone's work
launch      JupyterLab, as a notebook or as slides; `jupyter/` holds its settings and the slide show
talks       the copies that a talk works on
handouts    each chapter as one HTML file
grading     the chapters as nbgrader assignments
autograde   what nbgrader does with `hand_ins`; `marker` judges them in a process of its own
report      what a class got wrong
"""
