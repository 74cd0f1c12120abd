// libarchive is loaded at first use, because it depends on a dozen libraries, ICU among them, and loading them would be
// half of a short command's time.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#define GPUENV_ARCHIVE_FUNCTIONS(F)    \
  F(entry_copy_pathname);              \
  F(entry_copy_symlink);               \
  F(entry_filetype);                   \
  F(entry_free);                       \
  F(entry_hardlink);                   \
  F(entry_mtime);                      \
  F(entry_new);                        \
  F(entry_pathname);                   \
  F(entry_perm);                       \
  F(entry_set_mode);                   \
  F(entry_set_mtime);                  \
  F(entry_set_size);                   \
  F(entry_symlink);                    \
  F(error_string);                     \
  F(read_data);                        \
  F(read_free);                        \
  F(read_new);                         \
  F(read_next_header);                 \
  F(read_open1);                       \
  F(read_set_callback_data);           \
  F(read_set_read_callback);           \
  F(read_set_seek_callback);           \
  F(read_support_filter_bzip2);        \
  F(read_support_filter_gzip);         \
  F(read_support_filter_xz);           \
  F(read_support_filter_zstd);         \
  F(read_support_format_empty);        \
  F(read_support_format_tar);          \
  F(read_support_format_zip_seekable); \
  F(write_add_filter_zstd);            \
  F(write_close);                      \
  F(write_data);                       \
  F(write_free);                       \
  F(write_header);                     \
  F(write_new);                        \
  F(write_open);                       \
  F(write_set_bytes_per_block);        \
  F(write_set_filter_option);          \
  F(write_set_format_gnutar)

namespace gpuenv::archive {

struct Libarchive {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name
#define GPUENV_DECLARE(name) decltype(&archive_##name) name = nullptr
  GPUENV_ARCHIVE_FUNCTIONS(GPUENV_DECLARE);
#undef GPUENV_DECLARE
};

/// Returns libarchive's functions. Throws when the library is missing or too old.
const Libarchive& libarchive();

}  // namespace gpuenv::archive
