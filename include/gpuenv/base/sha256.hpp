#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace gpuenv {

/// A SHA-256 digest. Its text is always 64 lower-case hexadecimal digits, so it is safe as a file name.
class Sha256 {
 public:
  Sha256() = default;
  static std::optional<Sha256> parse(std::string_view hex);
  static Sha256 of(std::string_view bytes);

  [[nodiscard]] const std::string& hex() const { return hex_; }
  /// Returns the digest in URL-safe base64 without padding, which is how a wheel's RECORD spells it.
  [[nodiscard]] std::string base64() const;
  bool operator==(const Sha256&) const = default;

 private:
  friend class Hasher;
  std::string hex_ = std::string(64, '0');
};

/// Computes a digest of bytes that arrive in pieces.
class Hasher {
 public:
  Hasher();
  void update(std::string_view bytes);
  [[nodiscard]] Sha256 finish();

 private:
  std::unique_ptr<void, void (*)(void*)> context_;
};

}  // namespace gpuenv
