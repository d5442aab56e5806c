#pragma once

#include "model/feed/mailbox.h"
#include "model/feed/worker.h"
#include "model/observation/mark.h"

namespace leaseline::feed {

/// Stores a recording's marks on a worker thread, and reports every change to them, whichever process made it.
/// A mark that was put is still stored if the feed is destroyed first.
class MarkFeed : public QObject {
    Q_OBJECT

public:
    explicit MarkFeed(const QString& path);
    ~MarkFeed() override;

    /// A mark without text is removed.
    void put(const Mark& mark);

signals:
    void changed(const leaseline::Marks& marks);
    void failed(const leaseline::Mark& mark, const QString& reason);
    /// Emitted once. The marks of the last `changed` remain the best that is known.
    void damaged(const QString& reason);

private:
    class Poller;

    Mailbox m_mailbox;
    BackgroundPtr<Poller> m_poller;
};

} // namespace leaseline::feed
