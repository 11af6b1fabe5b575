// The ways in which a case or a program can end, besides with a finding: VERDICT(enumerator, name).
VERDICT(passed, "passed")
VERDICT(compileError, "compile-error")
VERDICT(wrongOutput, "wrong-output")
VERDICT(inputChanged, "input-changed")
VERDICT(gpuError, "gpu-error")
VERDICT(failed, "failed")  // A whole program ended with a status other than 0.
VERDICT(sanitizer, "sanitizer")
VERDICT(implausibleTime, "implausible-time")
VERDICT(notRun, "not-run")
