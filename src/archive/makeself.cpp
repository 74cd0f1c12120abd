#include "gpuenv/archive/makeself.hpp"

#include <algorithm>

#include "damaged.hpp"
#include "gpuenv/base/text.hpp"

namespace gpuenv::archive {
namespace {

constexpr std::size_t longest_script = 1U << 20U;

std::optional<std::uint64_t> number_after(std::string_view script, std::string_view mark) {
  const std::string_view rest = cut(script, mark).second;
  return parse_unsigned(rest.substr(0, rest.find_first_not_of("0123456789")));
}

}  // namespace

Source makeself_payload(const Source& source) {
  std::string script(longest_script, '\0');
  std::size_t filled = 0;
  for (std::size_t count = 1; count > 0 && filled < script.size(); filled += count) {
    count = source.read(filled, std::span(script).subspan(filled));
  }
  script.resize(filled);
  // The script states its own number of lines, in one of two ways that depend on the version of makeself.
  auto lines = number_after(script, "\nskip=\"");
  if (!lines) lines = number_after(script, "offset=`head -n ");
  if (!script.starts_with("#!") || !lines) throw damaged("it is not a makeself file");
  std::uint64_t start = 0;
  for (std::uint64_t line = 0; line < *lines; ++line) {
    start = script.find('\n', start) + 1;
    if (start == 0) throw damaged("its script is cut short");
  }
  return {[source, start](std::uint64_t offset, std::span<char> buffer) { return source.read(start + offset, buffer); },
          [source, start] { return source.size() - start; }};
}

}  // namespace gpuenv::archive
