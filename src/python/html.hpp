#pragma once

#include <map>
#include <string>
#include <vector>

namespace gpuenv::python {

struct HtmlTag {
  std::string name;  // The name is in lower case.
  // The names are in lower case, and the values have their entities decoded.
  std::map<std::string, std::string> attributes;
};

/// Lists the start tags of a page. The Simple API gives no meaning to anything else on it.
std::vector<HtmlTag> html_start_tags(std::string_view html);

}  // namespace gpuenv::python
