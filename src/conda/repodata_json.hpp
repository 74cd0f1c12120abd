#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gpuenv/base/text.hpp"

namespace gpuenv::conda {

/// One record of a repodata that has not been parsed.
struct RawRecord {
  std::string_view file;
  std::string_view json;
};

/// The text of a repodata.json, with a table of where each package's records lie in it.
class RepodataJson {
 public:
  /// Text that is not repodata throws Failure::download, with `origin` as its name.
  RepodataJson(std::string text, const std::string& origin);

  /// Returns a package's records as views into this object.
  [[nodiscard]] std::vector<RawRecord> find(const std::string& name) const;
  [[nodiscard]] Strings names() const;
  [[nodiscard]] const std::string& base_url() const { return base_url_; }

 private:
  struct Span {
    std::string file;
    std::size_t offset;
    std::size_t length;
  };

  void index();

  std::string text_;
  std::string base_url_;
  std::unordered_map<std::string, std::vector<Span>> spans_;
};

}  // namespace gpuenv::conda
