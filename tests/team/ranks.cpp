#include "team/ranks.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <tuple>

#include "runtime/team/team.hpp"
#include "support/devices.hpp"

namespace widegrid::test {
namespace {

using runtime::Message;
using runtime::Seat;
using Bytes = std::vector<std::byte>;

class PostOffice {
public:
    using Route = std::tuple<uint32_t, uint32_t, bool>;  // From, to, and whether it is for a collective call.

    void put(const Route& route, std::span<const std::byte> bytes) {
        const std::scoped_lock lock(mutex_);
        boxes_[route].emplace_back(bytes.begin(), bytes.end());
        arrived_.notify_all();
    }

    // Ranks that are out of step would hang a real job, or mix up its messages.
    void take(const Route& route, std::span<std::byte> bytes) {
        std::unique_lock lock(mutex_);
        std::deque<Bytes>& box = boxes_[route];
        if (!arrived_.wait_for(lock, std::chrono::minutes(5), [&] { return !box.empty(); }) ||
            box.front().size() != bytes.size()) {
            fmt::print(stderr, "the ranks are out of step\n");
            std::abort();
        }
        std::ranges::copy(box.front(), bytes.begin());
        box.pop_front();
    }

private:
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::map<Route, std::deque<Bytes>> boxes_;
};

class ThreadMessenger final : public runtime::Messenger {
public:
    ThreadMessenger(std::shared_ptr<PostOffice> office, Seat seat)
        : office_(std::move(office)), seat_(seat) {}

    [[nodiscard]] Seat in_team() const override { return seat_; }
    [[nodiscard]] Seat on_host() const override { return seat_; }

    void gather(std::span<const std::byte> mine, std::span<std::byte> all) override {
        for (uint32_t peer = 0; peer < seat_.size; ++peer) office_->put({seat_.rank, peer, true}, mine);
        for (uint32_t peer = 0; peer < seat_.size; ++peer)
            office_->take({peer, seat_.rank, true}, all.subspan(peer * mine.size(), mine.size()));
    }

    void broadcast(uint32_t from, std::span<std::byte> bytes) override {
        for (uint32_t peer = 0; seat_.rank == from && peer < seat_.size; ++peer)
            office_->put({from, peer, true}, bytes);
        office_->take({from, seat_.rank, true}, bytes);
    }

    bool any(bool mine) override {
        const auto flag = static_cast<std::byte>(mine);
        Bytes all(seat_.size);
        gather({&flag, 1}, all);
        return std::ranges::contains(all, std::byte{1});
    }

    void post(std::span<const Message> sends, std::span<const Message> receives) override {
        sends_.assign(sends.begin(), sends.end());
        receives_.assign(receives.begin(), receives.end());
    }

    void poll() override {}

    // As late as may be, so that a buffer which is reused too early shows.
    void wait() override {
        for (const Message& each : std::exchange(sends_, {}))
            office_->put({seat_.rank, each.peer, false}, each.bytes);
        for (const Message& each : std::exchange(receives_, {}))
            office_->take({each.peer, seat_.rank, false}, each.bytes);
    }

private:
    std::shared_ptr<PostOffice> office_;
    Seat seat_;
    std::vector<Message> sends_;
    std::vector<Message> receives_;
};

}  // namespace

void on_ranks(uint32_t count, const DeviceOptions& options,
              const std::function<void(const Device&, uint32_t)>& work) {
    // Never destroyed, since drivers may be gone by then.
    static auto& teams = *new std::map<std::string, std::vector<std::optional<Device>>>();
    std::vector<std::optional<Device>>& devices = teams[fmt::format("{} {}", count, describe(options))];
    devices.resize(count);
    const auto office = std::make_shared<PostOffice>();
    const std::string where = fmt::format("{} ranks {}", count, describe(options));
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (uint32_t rank = 0; rank < count; ++rank) {
        threads.emplace_back([&, rank] {
            SCOPED_TRACE(fmt::format("rank {} of {}", rank, where));
            std::optional<Device>& device = devices[rank];
            try {
                if (!device) {
                    const auto team = std::make_shared<runtime::Team>(
                        std::make_unique<ThreadMessenger>(office, Seat{rank, count}));
                    device = runtime::open_device(team, for_tests(options));
                }
                runtime::on_every_rank(*device, [&] { work(*device, rank); });
            } catch (const std::exception& error) {
                ADD_FAILURE() << error.what();
            }
        });
    }
}

}  // namespace widegrid::test
