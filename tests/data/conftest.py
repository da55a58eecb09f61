collect_ignore = ["course"]  # a sample course, whose tests are not ours
