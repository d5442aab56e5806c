#pragma once

#include "model/base/result.h"

#include <QFile>

#include <memory>
#include <mutex>

namespace leaseline::recording {

/// A file that is held open, so that it can be found again when it or its folder is renamed. SQLite knows a database
/// only by its path, and stops writing when that changes.
///
/// A process has one for each file, shared by its threads, because closing a second descriptor would release the locks
/// that SQLite holds.
class TrackedFile {
public:
    using Pointer = std::shared_ptr<TrackedFile>;

    /// The file that has this path now. An error names the cause but not the path.
    static Result<Pointer> open(const QString& path);
    /// Like `open`, but if this process still uses a file that it opened by this path, returns that one even if it has
    /// moved.
    static Result<Pointer> known(const QString& path);

    explicit TrackedFile(QString path);

    /// The present path, absolute and without links, or why there is none.
    Result<QString> locate();
    /// For the user: the path as it was given, unless `locate` has found the file elsewhere.
    QString shownPath() const;
    QByteArray firstBytes(qint64 count);

    /// While set, `locate` restores a file that was deleted or replaced, from what is still held open.
    void setRestoring(bool isRestoring);
    /// How often the file has been restored. Each restore makes a new file, so SQLite must connect again.
    int restorations() const;
    /// Keeps the other threads from using the file, and so from copying it in the middle of a change.
    std::unique_lock<std::recursive_mutex> reserve() const { return std::unique_lock(m_mutex); }

private:
    bool isAt(const QString& path) const;
    Result<QString> restore();

    mutable std::recursive_mutex m_mutex;
    QString m_givenPath;
    QString m_location;
    QString m_firstLocation;
    std::unique_ptr<QFile> m_file;
    QFile::Permissions m_permissions;
    bool m_isRestoring = false;
    int m_restorations = 0;
};

} // namespace leaseline::recording
