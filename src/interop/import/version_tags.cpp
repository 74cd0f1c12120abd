#include "import/version_tags.hpp"

#include "gpuenv/base/text.hpp"

namespace gpuenv::interop {

std::string version_after(std::string_view text, std::string_view tag) {
  for (std::size_t at = 0; (at = text.find(tag, at)) != std::string_view::npos; at += tag.size()) {
    const std::string_view rest = text.substr(at + tag.size());
    std::string number(rest.substr(0, rest.find_first_not_of("0123456789.")));
    while (number.ends_with('.')) number.pop_back();
    if (number.empty() || !is_digit(number.front()) || (at > 0 && is_letter(text[at - 1]))) continue;
    const bool is_packed =
        tag != "cudnn" && !contains(number, ".") && (number.size() == 3 || (number.size() == 2 && number >= "7"));
    return is_packed ? number.insert(number.size() - 1, ".") : number;
  }
  return "";
}

std::string cuda_in(std::string_view text) {
  const std::string spelled_out = version_after(text, "cuda");
  return spelled_out.empty() ? version_after(text, "cu") : spelled_out;
}

}  // namespace gpuenv::interop
