"""Theories of least cost: their literals, plus their false positives and false negatives.

pool         the task, and the candidate clauses that are known for it
background   the facts, for ever more variables
candidates   the objectives under which the search finds candidates
ladder       which numbers of variables and literals to search next
choice       a good theory among the candidates, quickly
proof        the best one, by branch and bound
sample       stands in for a task with many keys
learner      alternates all that, for one class against the others
lists        an ordered list, for several classes
"""
