pytest_plugins = ["rlcheck.student.plugin"]
