#include "model/feed/mailbox.h"

#include <QCoreApplication>

#include <mutex>
#include <utility>

namespace leaseline::feed {

struct Mailbox::Shared {
    std::mutex mutex;
    /// Null once the mailbox is destroyed.
    QObject* receiver = nullptr;
    Message latest;

    Message exchangeLatest(Message next)
    {
        const std::scoped_lock lock(mutex);
        return std::exchange(latest, std::move(next));
    }
};

Mailbox::Mailbox()
{
    m_address.m_shared = std::make_shared<Shared>();
    m_address.m_shared->receiver = &m_receiver;
}

Mailbox::~Mailbox()
{
    const std::scoped_lock lock(m_address.m_shared->mutex);
    m_address.m_shared->receiver = nullptr;
}

void Mailbox::deliverNow()
{
    QCoreApplication::sendPostedEvents(&m_receiver, QEvent::MetaCall);
}

void Mailbox::Address::send(Message message) const
{
    const std::scoped_lock lock(m_shared->mutex);
    if (m_shared->receiver != nullptr)
        QMetaObject::invokeMethod(m_shared->receiver, std::move(message), Qt::QueuedConnection);
}

void Mailbox::Address::sendLatest(Message message) const
{
    const auto replaced = m_shared->exchangeLatest(std::move(message));
    if (!replaced)
        send([shared = m_shared] { shared->exchangeLatest({})(); });
}

} // namespace leaseline::feed
