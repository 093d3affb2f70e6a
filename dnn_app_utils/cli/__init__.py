"""Getting the notebooks to people: open, copy, present and grade them.

commands    the commands of `dnn-course` that handle the notebooks
notebooks   the course's notebooks, and their solutions
folders     copies of them, which never replace anyone's work
launch      JupyterLab, as a notebook or as slides; `jupyter/` holds its settings and the slide show
grading     the chapters as nbgrader assignments
"""
