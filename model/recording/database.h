#pragma once

#include "model/recording/trackedfile.h"

#include <QSqlDatabase>
#include <QVariantList>

#include <functional>
#include <optional>

class QSqlQuery;

namespace leaseline::recording {

/// "LsLn", in SQLite's `application_id`.
inline constexpr quint32 applicationId = 0x4c734c6e;
/// In SQLite's `user_version`. Raise it with any change that an older Leaseline could not read.
inline constexpr quint32 formatVersion = 2;

/// CRC-32, since SQLite does not notice damage inside a value.
qint64 checksumOf(const QByteArray& data);

/// Why a statement failed.
struct DatabaseError {
    enum class Kind { NoDriver, Gone, Locked, NotPermitted, Disk, Damaged };

    Kind kind = Kind::Damaged;
    /// In SQLite's words, mostly.
    QString cause;

    /// What the user can do about it.
    QString nextStep() const;
};

/// One connection to a recording, for the thread that made it. It follows the file when that moves.
class Database {
public:
    using Outcome = std::optional<DatabaseError>;
    using Work = std::function<Outcome()>;

    /// `settings` are PRAGMA statements, which are run each time that the file is connected to.
    explicit Database(TrackedFile::Pointer file, QStringList settings = {});
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    TrackedFile& file() const { return *m_file; }

    /// `work` sees the file as it is at one moment. It starts again if it fails because the file moved meanwhile.
    Outcome read(const Work& work) { return transact("BEGIN", work); }
    /// Like `read`, for a change: either all of `work` takes effect or none of it.
    Outcome change(const Work& work) { return transact("BEGIN IMMEDIATE", work); }

    /// Call this and the next two only from inside `work`. `onRow` is called for each row of the result.
    Outcome run(const QString& statement, const QVariantList& values = {},
                const std::function<void(const QSqlQuery&)>& onRow = {});
    /// The first value of the first row, or nothing if there is no row.
    Result<std::optional<qint64>, DatabaseError> number(const QString& statement, const QVariantList& values = {});
    /// Reads a column of the table `checks`, which holds what a reader must find. Format 1 has no such table, and gives
    /// nothing.
    Result<std::optional<qint64>, DatabaseError> expectedValue(const QString& column);

private:
    Outcome transact(const QString& begin, const Work& work);
    Outcome connectToFile();

    TrackedFile::Pointer m_file;
    QStringList m_settings;
    QString m_name;
    QSqlDatabase m_connection;
    /// The path that the connection was made to, and how often the file had been restored by then.
    std::pair<QString, int> m_connectedTo;
};

} // namespace leaseline::recording
