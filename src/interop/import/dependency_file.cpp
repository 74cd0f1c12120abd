#include "import/dependency_file.hpp"

#include <fmt/core.h>

#include "gpuenv/os/files.hpp"

namespace gpuenv::interop {

std::shared_ptr<const Origin> read_text(const fs::path& file) {
  const std::uint64_t limit = contains(file.filename().native(), "lock") ? max_lockfile_size : max_file_size;
  Origin origin{file.string(), decode_text(os::read_input_file(file, limit)), {0}};
  if (origin.text.find('\0') != std::string::npos) {
    throw Error(Failure::input, "this is not a text file").at({origin.file});
  }
  for (std::size_t at = 0; (at = origin.text.find('\n', at)) != std::string::npos;) origin.line_starts.push_back(++at);
  return std::make_shared<const Origin>(std::move(origin));
}

Value located(std::string text, const std::shared_ptr<const Origin>& origin, int line) {
  Value value(std::move(text));
  value.set_origin(origin, line);
  return value;
}

void require_python(Value range, DependencyFile& declared) {
  const std::string text = join(words(range.text()), "");
  if (text.empty()) return;
  range.set_text("python " + text);
  declared.conda.push_back(std::move(range));
}

void leave_out(const std::string& what, const Strings& names, DependencyFile& declared) {
  if (names.empty()) return;
  declared.dropped.push_back(fmt::format("{} {}: only the main dependencies are read", what, some_of(names)));
}

DeclaredIndex* find_index(const std::string& url, DependencyFile& declared) {
  for (DeclaredIndex& index : declared.indexes) {
    if (index.url == url || index.url == url + "/" || index.url + "/" == url) return &index;
  }
  return nullptr;
}

void tie_to_index(const std::string& package, const std::string& url, const fs::path& file, DependencyFile& declared) {
  using Role = DeclaredIndex::Role;
  if (find_index(url, declared) == nullptr) declared.indexes.push_back({Role::by_name, url, file});
  DeclaredIndex& index = *find_index(url, declared);
  if (index.role == Role::pypi || index.role == Role::last) return;
  if (index.name.empty()) index.name = fmt::format("index{}", &index - declared.indexes.data() + 1);
  declared.index_names[package] = index.name;
}

}  // namespace gpuenv::interop
