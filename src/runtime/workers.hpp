// A few threads for host copies: one thread moves only a quarter of what PCIe can.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace widegrid::runtime {

class Workers {
public:
    Workers() = default;
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    /// Calls `task` with each of 0 to count - 1, on this thread too. Throws what one of them threw.
    void run(int64_t count, const std::function<void(int64_t)>& task);

private:
    void drain(std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;
    std::condition_variable wake_;
    std::condition_variable done_;
    const std::function<void(int64_t)>* task_ = nullptr;
    int64_t unclaimed_ = 0;
    int64_t unfinished_ = 0;
    std::exception_ptr failure_;
    bool stopping_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace widegrid::runtime
