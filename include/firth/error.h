// The one family of errors that Firth throws. Each message is complete and fit to show a user.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

namespace firth {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  // The options that the message names, such as "min-count": the one at fault, or the remedy.
  std::vector<std::string> options() const;

 private:
  friend struct MarkedMessage;
  std::shared_ptr<const std::string> marked_;
};

// A setting is out of range, or contradicts another.
class OptionError : public Error {
 public:
  using Error::Error;
};

// The system would not open, read or write a file.
class FileError : public Error {
 public:
  explicit FileError(const std::string& message, std::error_code code = {})
      : Error(message), code_(code) {}

  std::error_code code() const { return code_; }  // The system's reason, if it gave one.

 private:
  std::error_code code_;
};

// The model would not fit in memory.
class MemoryError : public Error {
 public:
  using Error::Error;
};

// A file was read, but is malformed, damaged, or of no use for the job.
class DataError : public Error {
 public:
  using Error::Error;
};

// The model has no such key.
class KeyError : public Error {
 public:
  using Error::Error;
};

// The monitor asked to stop. If training had begun, the message names the checkpoint.
class Interrupted : public Error {
 public:
  using Error::Error;
};

}  // namespace firth
