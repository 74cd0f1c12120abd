// Cuts a repodata.json into its records while the text arrives.
//
// The text can be larger than the memory that gpuenv may use, and simdjson needs a whole document. So this follows only
// the document's outline, and finds where each record ends without looking into it. simdjson parses the few records
// that a solve asks for.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuenv::conda {

/// One record of a repodata that has not been parsed.
struct RawRecord {
  std::string_view file;
  std::string_view json;
};

class RepodataScanner {
 public:
  /// `take` is called for each record, whose views last only for that call. `origin` names the text in errors.
  RepodataScanner(std::string origin, std::function<void(const RawRecord&)> take)
      : origin_(std::move(origin)), take_(std::move(take)) {}

  /// These two throw Failure::download for text that is not repodata. An empty text is repodata without records.
  void feed(std::string_view piece);
  void finish();

  [[nodiscard]] const std::string& base_url() const { return base_url_; }

 private:
  /// What an open object or array holds. `formats` is the value of `v3`, which has a section for each file ending,
  /// whose keys are the files' names without that ending (CEP 48).
  enum class Scope { root, info, formats, records, other_object, array };
  enum class Expected { document, first_item, item, separator, nothing };

  void scan();
  std::size_t read_token(std::string_view text);
  std::size_t read_member(std::string_view text);
  std::size_t read_value(std::string_view key, std::string_view text);
  std::size_t read_record(std::string_view key, std::string_view text);
  Scope scope_of_object(std::string_view key);
  [[nodiscard]] std::string unescaped(std::string_view quoted) const;
  [[noreturn]] void fail(std::string_view problem) const;

  std::string origin_;
  std::function<void(const RawRecord&)> take_;
  std::string unread_;
  std::size_t incomplete_ = 0;  // This much of `unread_` was too little for the next token.
  std::vector<Scope> scopes_;
  Expected expected_ = Expected::document;
  std::string ending_;  // The keys of the present section lack this ending.
  std::string file_;
  std::string base_url_;
};

}  // namespace gpuenv::conda
