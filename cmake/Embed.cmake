# This is the script behind gpuenv_embed(). It writes FILES into OUTPUT as raw string literals.
set(entries "")
foreach(file IN LISTS FILES)
  file(READ "${file}" text)
  file(RELATIVE_PATH name "${ROOT}" "${file}")
  string(APPEND entries "      {\"${name}\", R\"gpuenv_file(${text})gpuenv_file\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"gpuenv/base/embedded.hpp\"

namespace gpuenv::${MODULE} {
EmbeddedFiles embedded_files() {
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
}
")
