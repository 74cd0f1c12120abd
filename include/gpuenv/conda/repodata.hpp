#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include <memory>
#include "gpuenv/conda/record.hpp"
#include "gpuenv/os/file.hpp"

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

  /// Writes it in a form from which `open` reads only what is asked for. `validator` is the caller's to keep there.
  void save(const fs::path& path, const std::string& validator) const;
  /// Nothing for a file that is missing or not whole.
  static std::optional<Repodata> open(const fs::path& path, const std::string& subdir);
  [[nodiscard]] const std::string& validator() const { return saved_.validator; }

 private:
  struct Saved {
    std::shared_ptr<const os::File> file;
    std::uint64_t start = 0;  // of the records
    std::string validator;
    std::string table;
  };
  struct Place {
    std::string file;
    std::size_t offset;
    std::size_t length;
  };

  void index();
  [[nodiscard]] std::string saved_records(const std::string& name) const;

  std::string json_;
  std::string subdir_;
  std::string base_url_;
  std::unordered_map<std::string, std::vector<Place>> places_;
  Saved saved_;  // instead of the text and its places
};

/// A package's file name without `.conda` or `.tar.bz2`.
std::string_view file_stem(std::string_view file);

}  // namespace gpuenv::conda
