#include "listing.hpp"

#include <fmt/core.h>

#include "gpuenv/interop/import.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::interop {
namespace {

constexpr int most_includes = 100;

/// "-r x", "-rx" and "--requirement=x" alike. The value is empty for another option.
std::string option_value(std::string_view line, std::string_view short_name, std::string_view long_name) {
  for (const std::string_view name : {long_name, short_name}) {
    if (name.empty() || !line.starts_with(name)) continue;
    std::string_view value = trim(line.substr(name.size()));
    if (value.starts_with('=')) value.remove_prefix(1);
    return replace_all(value, "\"", "");
  }
  return "";
}

class PipReader {
 public:
  explicit PipReader(Listing& listing) : listing_(listing) {}

  void read_file(const fs::path& file) {
    const auto origin = read_text(file);
    const Strings lines = split(replace_all(origin->text, "\t", " "), '\n');
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const int number = static_cast<int>(i) + 1;
      std::string text = lines[i];
      while (text.ends_with('\\') && !trim(text).starts_with('#')) {
        text.pop_back();
        if (i + 1 < lines.size()) text += lines[++i];
      }
      read_line(text, origin, number);
    }
  }

  void read_line(std::string_view text, const std::shared_ptr<const Origin>& origin, int number) {
    const auto placed = [&](std::string part) {
      Value value(std::move(part));
      value.set_origin(origin, number);
      return value;
    };
    const std::string_view line = trim(cut(cut(text, " #").first, " --hash").first);
    if (line.empty() || line.starts_with('#')) return;
    if (line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>")) {
      throw placed("").error("this is a merge-conflict marker");
    }
    if (!line.starts_with('-')) {
      listing_.pip.push_back(placed(std::string(line)));
    } else if (const std::string directory = option_value(line, "-e", "--editable"); !directory.empty()) {
      listing_.pip.push_back(placed("-e " + directory));
    } else if (const std::string other = option_value(line, "-r", "--requirement");
               !other.empty() && !line.starts_with("--require-")) {
      if (++includes_ > most_includes) throw placed("").error("the files include each other without end");
      read_file(fs::path(origin->file).parent_path() / other);
    } else {
      // Several options may share a line.
      for (const std::string& option : split(replace_all(line, " -", "\n-"), '\n')) {
        read_option(trim(option), origin->file);
      }
    }
  }

 private:
  void read_option(std::string_view option, const fs::path& file) {
    using Role = ListedIndex::Role;
    if (const std::string index = option_value(option, "-i", "--index-url"); !index.empty()) {
      std::erase_if(listing_.indexes, [](const ListedIndex& each) { return each.role == Role::pypi; });
      listing_.indexes.insert(listing_.indexes.begin(), {Role::pypi, index, file});
    } else if (const std::string extra = option_value(option, "", "--extra-index-url"); !extra.empty()) {
      listing_.indexes.push_back({Role::first, extra, file});
    } else if (const std::string links = option_value(option, "-f", "--find-links"); !links.empty()) {
      listing_.indexes.push_back({.url = links, .file = file, .is_flat = true});
    } else {
      listing_.dropped.push_back(fmt::format("{}: a manifest has no such option", option));
    }
  }

  Listing& listing_;
  int includes_ = 0;
};

void read_environment(const fs::path& file, Listing& listing) {
  const auto origin = read_text(file);
  const Value document = parse_yaml(origin->text, file.string());
  listing.name = document["name"].text_or("");
  listing.channels = document["channels"].texts();
  listing.env = document["variables"].text_map();
  for (const Value& member : document.members()) {
    if (!contains(Strings{"name", "channels", "variables", "dependencies"}, member.key())) {
      listing.dropped.push_back(member.key() + ": a manifest has no such key");
    }
  }
  PipReader pip(listing);
  for (const Value& entry : document.required("dependencies").items()) {
    if (entry.present() && !entry.is_map()) listing.conda.push_back(entry);
    if (!entry.is_map()) continue;
    entry.allow_keys({"pip"});
    for (const Value& line : entry["pip"].items()) {
      if (line.present()) pip.read_line(line.text(), origin, line.location().line);
    }
  }
}

bool is_yaml(const fs::path& file) {
  return contains(Strings{".yml", ".yaml"}, lower(file.extension().native()));
}

}  // namespace

std::shared_ptr<const Origin> read_text(const fs::path& file) {
  Origin origin{file.string(), decode_text(os::read_input_file(file, max_file_size)), {0}};
  if (origin.text.find('\0') != std::string::npos) {
    throw Error(Failure::input, "this is not a text file").at({origin.file});
  }
  for (std::size_t at = 0; (at = origin.text.find('\n', at)) != std::string::npos;) origin.line_starts.push_back(++at);
  return std::make_shared<const Origin>(std::move(origin));
}

Listing read_listing(const fs::path& file) {
  Listing listing;
  if (lower(file.extension().native()) == ".toml") {
    read_pyproject(file, listing);
  } else if (is_yaml(file)) {
    read_environment(file, listing);
  } else {
    PipReader(listing).read_file(file);
  }
  return listing;
}

bool is_importable(const fs::path& file) {
  if (file.stem() == "gpuenv") return false;
  if (!is_yaml(file)) {
    return file.filename() == "pyproject.toml" || glob_matches("*requirements*.txt", lower(file.filename().native()));
  }
  const std::string text = os::read_input_file(file, max_file_size);
  return contains(decode_text(text), "dependencies") && parse_yaml(text, file.string())["dependencies"].present();
}

}  // namespace gpuenv::interop
