// Everything widegrid throws derives from Error. The type says whose fault it is.
#pragma once

#include <stdexcept>

namespace widegrid {

class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The caller's mistake: an argument, an option or the contents of a file.
class InputError : public Error {
public:
    using Error::Error;
};

/// A file or a folder does not exist.
class NotFound : public InputError {
public:
    using InputError::InputError;
};

/// The operating system failed to read or write.
class IoError : public Error {
public:
    using Error::Error;
};

/// The WebGPU device refused or failed.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// An allocation failed. The device and its arrays remain usable.
class OutOfMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

/// The device is gone, and its arrays with it.
class DeviceLost : public DeviceError {
public:
    using DeviceError::DeviceError;
};

/// For a progress callback to throw.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

/// A bug in widegrid.
class InternalError : public Error {
public:
    using Error::Error;
};

}  // namespace widegrid
