// libarchive brings a dozen libraries along, ICU among them, and loading them is half of a short command's time. So
// it is loaded at first use.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#define GPUENV_ARCHIVE_FUNCTIONS(F) \
  F(entry_filetype);                \
  F(entry_hardlink);                \
  F(entry_mtime);                   \
  F(entry_pathname);                \
  F(entry_perm);                    \
  F(entry_symlink);                 \
  F(error_string);                  \
  F(read_data);                     \
  F(read_free);                     \
  F(read_new);                      \
  F(read_next_header);              \
  F(read_open1);                    \
  F(read_set_callback_data);        \
  F(read_set_read_callback);        \
  F(read_set_seek_callback);        \
  F(read_support_filter_bzip2);     \
  F(read_support_filter_gzip);      \
  F(read_support_filter_xz);        \
  F(read_support_filter_zstd);      \
  F(read_support_format_empty);     \
  F(read_support_format_tar);       \
  F(read_support_format_zip_seekable)

namespace gpuenv::archive {

struct Libarchive {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name
#define GPUENV_DECLARE(name) decltype(&archive_##name) name = nullptr
  GPUENV_ARCHIVE_FUNCTIONS(GPUENV_DECLARE);
#undef GPUENV_DECLARE
};

/// Throws when the library is missing or too old.
const Libarchive& libarchive();

}  // namespace gpuenv::archive
