# Reads the list of CUDA's names and then clang's errors. Prints those errors that come from a real CUDA or HIP feature
# which the simulator lacks, and exits with 0 if there is one. A misspelt name stays the program's own error.

function report(feature) {
  if (!(feature in reported)) print place ": unsupported: the simulator does not have " feature
  reported[feature] = found = 1
}

FNR == NR {
  if ($0 !~ /^#/) for (word = 1; word <= NF; ++word) real[$word] = 1
  next
}

{ gsub(/\033\[[0-9;]*m/, "") }

/error: / {
  place = match($0, /:[0-9]+:[0-9]+: /) ? substr($0, 1, RSTART + RLENGTH - 3) : source ":1:1"
  message = substr($0, index($0, "error: ") + 7)
  split(message, quoted, "'")
  name = quoted[2]
  bare = name
  sub(/^(cuda|hip)/, "", bare)
}

/error: .* file not found/ {
  if (name ~ /^(thrust|cub|cuda|hip|hipcub|cutlass|cute|nvtx3|cooperative_groups|roc[a-z]+|hip[a-z]+)\// ||
      name ~ /^(cublas|cufft|curand|cusparse|cusolver|cudnn|cupti|cuda_|cudaGL|nccl|npp|nvml|nvjpeg|nvToolsExt|hipblas|rocblas)/)
    report("the header <" name ">")
}

/error: (use of undeclared identifier|unknown type name|no template named)/ {
  if ((bare != name && bare in real) || (name ~ /^(__|tex|surf)/ && name in real)) report("`" name "`")
  else if (name ~ /^(cu[A-Z]|CU[a-z])/ && name !~ /^cu(Float|Double)?Complex/) report("the driver API (`" name "`)")
}

/error: reference to __global__ function .* in __(global|device)__ function/ {
  report("launches from device code (dynamic parallelism)")
}

# nvcc lets these three pass with a warning.
/error: initialization is not supported for __shared__/ {
  getline code
  sub(/^ *[0-9]+ \| /, "", code)
  parts = split(place, position, ":")
  if (substr(code, position[parts]) !~ /^[^;]*=/) report("shared variables with a constructor or default values, which nvcc ignores; remove those")
}

/error: __host__ __device__ function .* cannot overload __host__ function/ {
  report("a way to compile a declaration that lacks its definition's __host__ __device__; add those words to it")
}

/error: reference to __host__ (function|variable) .* in __host__ __device__ function/ {
  report("__host__ __device__ functions that use host code; drop __device__, or test __CUDA_ARCH__ around that use")
}

/error: error in backend: / {
  sub(/^error in backend: /, "", message)
  report("a way to compile this with the installed clang, which says: " substr(message, 1, 100))
}

END { exit !found }
