#include "import/dependency_file.hpp"

#include "gpuenv/os/files.hpp"

namespace gpuenv::interop {

std::shared_ptr<const Origin> read_text(const fs::path& file) {
  Origin origin{file.string(), decode_text(os::read_input_file(file, max_file_size)), {0}};
  if (origin.text.find('\0') != std::string::npos) {
    throw Error(Failure::input, "this is not a text file").at({origin.file});
  }
  for (std::size_t at = 0; (at = origin.text.find('\n', at)) != std::string::npos;) origin.line_starts.push_back(++at);
  return std::make_shared<const Origin>(std::move(origin));
}

}  // namespace gpuenv::interop
