# cmake -DFOLDER=... -DOUTPUT=... -P embed.cmake writes the source of embeddedFiles().
file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*")
set(entries "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" text)
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"report/facts/embedded_files.h\"

const std::map<std::string_view, std::string_view>& gpulab::report::embeddedFiles() {
  static const std::map<std::string_view, std::string_view> files = {
${entries}  };
  return files;
}
")
