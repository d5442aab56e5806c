#pragma once

#include <QObject>

#include <functional>
#include <memory>

namespace leaseline::feed {

/// Lets other threads run functions on the thread that made the mailbox, in the order in which they were sent.
/// Nothing runs once the mailbox is destroyed, so a function may safely use the object that has it as a member.
class Mailbox {
    struct Shared;

public:
    using Message = std::function<void()>;

    /// Can be copied, used on any thread, and kept for longer than the mailbox lives.
    class Address {
    public:
        void send(Message message) const;
        /// If an earlier message from `sendLatest` is still waiting, this one takes its place. A busy receiver so
        /// skips states that are out of date, and no queue of them builds up.
        void sendLatest(Message message) const;

    private:
        friend class Mailbox;
        std::shared_ptr<Shared> m_shared;
    };

    Mailbox();
    ~Mailbox();
    Q_DISABLE_COPY_MOVE(Mailbox)

    const Address& address() const { return m_address; }
    /// Runs the waiting messages without returning to the event loop.
    void deliverNow();

private:
    QObject m_receiver;
    Address m_address;
};

} // namespace leaseline::feed
