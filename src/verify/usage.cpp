#include "usage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/os/files.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "package_modules.hpp"

namespace gpuenv::verify {
namespace {

/// Returns the keyword of a path that is relative to a directory of sys.path, such as "six.py", "torch/lib/libc10.so"
/// or "six-1.17.0.dist-info/METADATA".
std::string keyword_of_path(std::string_view path) {
  const std::string_view top = cut(path, "/").first;
  return bare_name(top.ends_with("-info") ? cut(top, "-").first : cut(top, ".").first);
}

bool has_plugins(const fs::path& entry_points) {
  return std::ranges::any_of(split(os::try_read_file(entry_points).value_or(""), '\n'), [](const std::string& line) {
    return trim(line).starts_with('[') && trim(line) != "[console_scripts]" && trim(line) != "[gui_scripts]";
  });
}

/// A directory's own time would change with the bytecode in it.
std::string state_of_entry(const fs::path& entry) {
  std::error_code missing;
  return fs::is_directory(entry, missing) ? state_of(entry / "__init__.py") : state_of(entry);
}

std::string state_of_entries(const fs::path& directory) {
  std::string text;
  for (const fs::path& entry : os::list_if_readable(directory)) {
    if (entry.filename() != "__pycache__") text += entry.filename().string() + "\n" + state_of_entry(entry);
  }
  return text;
}

/// Works out the keywords of one package from its files.
class Offer {
 public:
  Offer(const fs::path& prefix, std::string_view site_packages) : prefix_(prefix), site_packages_(site_packages) {}

  void add(std::string_view path) {
    const prefix::Layout& layout = prefix::Layout::native();
    const bool is_library = layout.loader().is_shared_library(path);
    if (is_library) keywords_.emplace(keyword::libraries);
    if (site_packages_.empty() || !path.starts_with(site_packages_)) {
      const std::string_view top = cut(path, "/").first;
      if (is_library || (top != layout.scripts && top != "conda-meta" && top != "share")) add_always();
      return;
    }
    const std::string_view inner = path.substr(site_packages_.size());
    if (inner.ends_with("-info/entry_points.txt") && has_plugins(prefix_ / path)) keywords_.emplace(keyword::plugins);
    const std::string_view top = cut(inner, "/").first;
    if (top == last_top_) return;
    last_top_ = top;
    const std::string& word = *keywords_.insert(keyword_of_path(top)).first;
    // Python runs these at each start, and the loader finds NVIDIA's libraries without any import.
    if (top.ends_with(".pth") || word == "sitecustomize" || word == "usercustomize" || word == "nvidia") add_always();
  }

  void add_always() { keywords_.emplace(keyword::always); }

  [[nodiscard]] Strings keywords() const {
    if (last_top_.empty() || keywords_.contains(keyword::always)) return {keyword::always};
    return {keywords_.begin(), keywords_.end()};
  }

 private:
  const fs::path& prefix_;
  std::string_view site_packages_;
  std::string_view last_top_;
  std::set<std::string> keywords_;
};

}  // namespace

Usage::Usage(const fs::path& prefix)
    : prefix_(prefix), real_prefix_(prefix.empty() ? prefix : fs::weakly_canonical(prefix)) {}

void Usage::add_keyword(std::string word) {
  const std::lock_guard lock(mutex_);
  keywords_.insert(std::move(word));
}

void Usage::add_answer(const Value& answer) {
  const std::lock_guard lock(mutex_);
  const Value& used = answer["used"];
  is_known_ = is_known_ && !used["unknown"].present();
  for (const Value& name : used["names"].items()) keywords_.insert(bare_name(name.text()));
  for (const Value* files : {&used["files"], &answer["loaded"]}) {
    for (const Value& file : files->items()) add_file(file.text());
  }
  for (const auto& [key, directories] : {std::pair("packages", &packages_), std::pair("directories", &directories_)}) {
    for (const std::string& directory : used[key].texts()) {
      if (!os::is_within(directory, prefix_) && !os::is_within(directory, real_prefix_)) directories->insert(directory);
    }
  }
}

void Usage::add_file(const std::string& file) {
  for (const fs::path* root : {&prefix_, &real_prefix_}) {
    if (!os::is_within(file, *root)) continue;
    const std::string path = fs::path(file).lexically_relative(*root).generic_string();
    if (const auto inner = cut(path, "/site-packages/").second; !inner.empty()) {
      keywords_.insert(keyword_of_path(inner));
    }
    return;
  }
  files_.insert(file);
}

Value Usage::describe() const {
  const std::lock_guard lock(mutex_);
  if (!is_known_) return {};
  const auto listed = [](const std::set<std::string>& texts) { return Strings(texts.begin(), texts.end()); };
  // One text is read far sooner than a list of several hundred.
  return Value::map()
      .set("keywords", join(listed(keywords_), " "))
      .set("files", listed(files_))
      .set("packages", listed(packages_))
      .set("directories", listed(directories_));
}

std::string state_outside(const Value& used) {
  Hasher hasher;
  for (const Value& file : used["files"].items()) hasher.update(state_of(file.text()));
  for (const Value& package : used["packages"].items()) hasher.update(state_of_entries(package.text()));
  // A directory of sys.path may be that of a project, in which files come and go. Only the names that were looked for
  // count.
  for (const Value& directory : used["directories"].items()) {
    const Strings keywords = words(used["keywords"].text());
    for (const fs::path& entry : os::list_if_readable(directory.text())) {
      const std::string name = entry.filename().string();
      const bool is_plugin = name.ends_with("-info") && contains(keywords, keyword::plugins);
      if (name == "__pycache__" || (!is_plugin && !contains(keywords, keyword_of_path(name)))) continue;
      hasher.update(entry.string() + "\n" + state_of_entry(entry));
    }
  }
  return hasher.finish().hex();
}

std::map<std::string, Strings> keywords_of(const std::vector<const lock::Package*>& packages, const fs::path& prefix,
                                           const lock::Target& target, const prefix::FileManifest& file_manifest) {
  if (packages.empty()) return {};
  const auto python = prefix::PythonLayout::of(target.packages);
  const std::string site_packages = python ? python->site_packages + "/" : "";
  std::map<std::string_view, Offer> offers;
  for (const lock::Package* package : packages) {
    Offer& offer = offers.try_emplace(package->file, prefix, site_packages).first->second;
    const auto has_it = [&](const lock::Part& part) { return contains(part.packages, package->name); };
    if (package->toolkit || std::ranges::any_of(target.stack, has_it)) offer.add_always();
  }
  for (const auto& [path, file] : file_manifest) {
    if (const auto offer = offers.find(file.owner); offer != offers.end()) offer->second.add(path);
  }
  std::map<std::string, Strings> keywords;
  for (const auto& [file, offer] : offers) keywords.emplace(file, offer.keywords());
  return keywords;
}

std::string state_of(const fs::path& path) {
  auto status = os::status_of(path);
  if (std::error_code missing; status && status->is_link) status = os::status_of(fs::canonical(path, missing));
  return status ? fmt::format("{} {}\n", status->size, status->modified.count()) : "\n";
}

}  // namespace gpuenv::verify
