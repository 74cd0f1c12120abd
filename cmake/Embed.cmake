# This is the script behind gpuenv_embed(). It writes FILES into OUTPUT as raw string literals. Their suffix
# gives the length, since counting the characters of a large file would exceed Clang's limit for a constant expression.
set(entries "")
foreach(file IN LISTS FILES)
  file(READ "${file}" text)
  file(RELATIVE_PATH name "${ROOT}" "${file}")
  string(APPEND entries "      {\"${name}\", R\"gpuenv_file(${text})gpuenv_file\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"gpuenv/base/embedded.hpp\"

namespace gpuenv::${MODULE} {
EmbeddedFiles embedded_files() {
  using namespace std::string_view_literals;
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
}
")
