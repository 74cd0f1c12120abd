#include "gpuenv/conda/version.hpp"

#include <algorithm>
#include <limits>

#include "gpuenv/base/text.hpp"

namespace gpuenv::conda {
namespace {

using Atom = Version::Atom;
using Segment = std::vector<Atom>;

Atom make_atom(std::string_view run) {
  if (is_digit(run.front())) {
    return {Atom::Kind::number, parse_unsigned(run).value_or(std::numeric_limits<std::uint64_t>::max())};
  }
  const Atom::Kind kind = run == "post"        ? Atom::Kind::post
                          : run == "dev"       ? Atom::Kind::dev
                          : run.front() == '*' ? Atom::Kind::star
                                               : Atom::Kind::word;
  return {kind, 0, std::string(run)};
}

Segment parse_segment(std::string_view text) {
  const auto same_class = [](char a, char b) { return is_digit(a) == is_digit(b) && (a == '*') == (b == '*'); };
  Segment atoms;
  if (!is_digit(text.front())) atoms.emplace_back();  // A segment such as "rc1" counts as "0rc1".
  while (!text.empty()) {
    std::size_t length = 1;
    while (length < text.size() && same_class(text.front(), text[length])) ++length;
    atoms.push_back(make_atom(text.substr(0, length)));
    text.remove_prefix(length);
  }
  return atoms;
}

/// Splits at dots and underscores. A final underscore counts as a letter instead, as in openssl's 1.0.1_. Returns false
/// for a malformed segment.
bool append_segments(std::string_view text, Version::Segments& segments) {
  const bool final_underscore = text.ends_with('_');
  Strings parts = split(replace_all(text.substr(0, text.size() - (final_underscore ? 1 : 0)), "_", "."), '.');
  if (final_underscore) parts.back() += '_';
  for (const std::string& part : parts) {
    if (!is_word(part, "*_")) return false;
    segments.push_back(parse_segment(part));
  }
  return true;
}

const Atom& atom_at(const Version::Segments& segments, std::size_t segment, std::size_t index) {
  static const Atom zero;
  return segment < segments.size() && index < segments[segment].size() ? segments[segment][index] : zero;
}

std::size_t width_at(const Version::Segments& segments, std::size_t segment) {
  return segment < segments.size() ? segments[segment].size() : 0;
}

std::strong_ordering compare(const Version::Segments& a, const Version::Segments& b, std::size_t count) {
  for (std::size_t segment = 0; segment < count; ++segment) {
    for (std::size_t i = 0; i < std::max(width_at(a, segment), width_at(b, segment)); ++i) {
      if (const auto order = atom_at(a, segment, i).compare(atom_at(b, segment, i)); std::is_neq(order)) return order;
    }
  }
  return std::strong_ordering::equal;
}

std::strong_ordering compare(const Version::Segments& a, const Version::Segments& b) {
  return compare(a, b, std::max(a.size(), b.size()));
}

bool begins(const Version::Segments& version, const Version::Segments& prefix) {
  const std::size_t last = prefix.size() - 1;
  if (std::is_neq(compare(version, prefix, last))) return false;
  for (std::size_t i = 0; i < prefix[last].size(); ++i) {
    const Atom& wanted = prefix[last][i];
    const Atom& found = atom_at(version, last, i);
    const bool open_word = i + 1 == prefix[last].size() && !wanted.word.empty();
    if (open_word ? !found.word.starts_with(wanted.word) : std::is_neq(found.compare(wanted))) return false;
  }
  return true;
}

}  // namespace

std::strong_ordering Version::Atom::compare(const Atom& other) const {
  if (kind != other.kind) return kind <=> other.kind;
  return kind == Kind::number ? number <=> other.number : word <=> other.word;
}

std::optional<Version> Version::parse(std::string_view text) {
  Version version;
  version.text_ = trim(text);
  std::string normal = lower(version.text_);
  if (!contains(normal, "_")) normal = replace_all(normal, "-", "_");

  const auto [epoch, rest] =
      contains(normal, "!") ? cut(normal, "!") : std::pair<std::string_view, std::string_view>("0", normal);
  const auto [release, local] = cut(rest, "+");
  const bool valid = parse_unsigned(epoch) && append_segments(epoch, version.release_) &&
                     append_segments(release, version.release_) &&
                     (!contains(rest, "+") || append_segments(local, version.local_));
  if (!valid) return std::nullopt;
  return version;
}

bool Version::starts_with(const Version& prefix) const {
  if (prefix.local_.empty()) return begins(release_, prefix.release_);
  return std::is_eq(compare(release_, prefix.release_)) && begins(local_, prefix.local_);
}

bool Version::is_range_as_prefix() const {
  return (local_.empty() ? release_ : local_).back().back().word.empty();
}

std::weak_ordering Version::operator<=>(const Version& other) const {
  const auto order = compare(release_, other.release_);
  return std::is_neq(order) ? order : compare(local_, other.local_);
}

}  // namespace gpuenv::conda
