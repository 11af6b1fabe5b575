set(missing "The simulator is not part of this version.")
