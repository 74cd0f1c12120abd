#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "gpuenv/conda/record.hpp"

namespace gpuenv::conda {

/// One subdir's repodata.json. Construction only notes where each package's records lie in the text;
/// a solve parses the few hundred that it asks for.
class Repodata {
 public:
  /// Text that is not repodata is Failure::download; `origin` names it in the message.
  Repodata(std::string json, std::string subdir, const std::string& origin);

  /// `.conda` hides `.tar.bz2` of the same build. Records that do not parse are left out.
  [[nodiscard]] std::vector<Record> records(const std::string& name) const;
  [[nodiscard]] Strings names() const;
  /// Where the files are, if not beside the repodata (CEP 15).
  [[nodiscard]] const std::string& base_url() const { return base_url_; }

 private:
  struct Place {
    std::string file;
    std::size_t offset;
    std::size_t length;
  };

  void index();

  std::string json_;
  std::string subdir_;
  std::string base_url_;
  std::unordered_map<std::string, std::vector<Place>> places_;
};

/// A package's file name without `.conda` or `.tar.bz2`.
std::string_view file_stem(std::string_view file);

}  // namespace gpuenv::conda
