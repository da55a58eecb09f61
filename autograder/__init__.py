"""The staff side of rlcourse: build, intake, sandbox, grade, report."""
