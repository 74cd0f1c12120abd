#include "gpuenv/base/sha256.hpp"

#include <openssl/evp.h>

#include <array>

#include "gpuenv/base/error.hpp"
#include "gpuenv/base/text.hpp"

namespace gpuenv {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";
using Digest = std::array<unsigned char, 32>;

void require(int status) {
  if (status != 1) throw Error(Failure::other, "OpenSSL cannot compute SHA-256");
}

}  // namespace

std::optional<Sha256> Sha256::parse(std::string_view hex) {
  Sha256 digest;
  digest.hex_ = lower(hex);
  if (hex.size() != 64 || digest.hex_.find_first_not_of(hex_digits) != std::string::npos) return std::nullopt;
  return digest;
}

Sha256 Sha256::of(std::string_view bytes) {
  Hasher hasher;
  hasher.update(bytes);
  return hasher.finish();
}

std::string Sha256::base64() const {
  Digest bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes.at(i) = static_cast<unsigned char>(hex_digits.find(hex_[2 * i]) * 16 + hex_digits.find(hex_[2 * i + 1]));
  }
  std::array<unsigned char, 45> encoded{};
  EVP_EncodeBlock(encoded.data(), bytes.data(), static_cast<int>(bytes.size()));
  const std::string unpadded(encoded.begin(), encoded.begin() + 43);
  return replace_all(replace_all(unpadded, "+", "-"), "/", "_");
}

Hasher::Hasher()
    : context_(EVP_MD_CTX_new(), [](void* context) { EVP_MD_CTX_free(static_cast<EVP_MD_CTX*>(context)); }) {
  require(context_ ? EVP_DigestInit_ex(static_cast<EVP_MD_CTX*>(context_.get()), EVP_sha256(), nullptr) : 0);
}

void Hasher::update(std::string_view bytes) {
  require(EVP_DigestUpdate(static_cast<EVP_MD_CTX*>(context_.get()), bytes.data(), bytes.size()));
}

Sha256 Hasher::finish() {
  Digest bytes{};
  require(EVP_DigestFinal_ex(static_cast<EVP_MD_CTX*>(context_.get()), bytes.data(), nullptr));
  Sha256 digest;
  digest.hex_.clear();
  for (const unsigned char byte : bytes) digest.hex_.append({hex_digits[byte / 16], hex_digits[byte % 16]});
  return digest;
}

}  // namespace gpuenv
