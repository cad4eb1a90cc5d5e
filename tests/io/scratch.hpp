#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace widegrid::io {

/// A test with an empty folder of its own.
class Scratch : public testing::Test {
protected:
    void SetUp() override {
        std::string pattern = testing::TempDir() + "widegrid-XXXXXX";
        ASSERT_NE(mkdtemp(pattern.data()), nullptr);
        folder = pattern;
    }
    void TearDown() override { std::filesystem::remove_all(folder); }

    std::filesystem::path write(const std::string& name, const std::string& bytes) {
        std::ofstream(folder / name, std::ios::binary) << bytes;
        return folder / name;
    }

    [[nodiscard]] std::string contents(const std::string& name) const {
        return (std::ostringstream() << std::ifstream(folder / name, std::ios::binary).rdbuf()).str();
    }

    [[nodiscard]] std::vector<std::string> names() const {
        std::vector<std::string> found;
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            found.push_back(entry.path().filename().string());
        }
        return found;
    }

    std::filesystem::path folder;
};

/// A version 1 file with this header text.
inline std::string npy_with(const std::string& header, const std::string& cells = "") {
    return std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(header.size() % 256) +
           static_cast<char>(header.size() / 256) + header + cells;
}

inline std::string npy(const std::string& descr, const std::string& shape, const std::string& cells = "",
                       bool fortran = false) {
    return npy_with("{'descr': " + descr + ", 'fortran_order': " + (fortran ? "True" : "False") +
                        ", 'shape': " + shape + ", }\n",
                    cells);
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace widegrid::io
