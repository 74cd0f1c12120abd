#pragma once

#include <map>
#include <string>
#include <vector>

namespace gpuenv::python {

struct HtmlTag {
  std::string name;                               // lower case
  std::map<std::string, std::string> attributes;  // names in lower case, values decoded
};

/// The start tags of a page, which is all that the Simple API gives meaning to.
std::vector<HtmlTag> html_start_tags(std::string_view html);

}  // namespace gpuenv::python
