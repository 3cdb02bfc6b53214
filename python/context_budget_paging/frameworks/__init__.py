# One line that bounds every tool. A framework is imported by name when it is used, so nothing here needs one.
