#include "model/recording/trackedfile.h"

#include "model/platform/platform.h"

#include <QDir>
#include <QFileInfo>
#include <QTemporaryFile>

#include <map>

namespace leaseline::recording {

namespace {

/// `run.leaseline` if no file has that name, else `run-restored-1.leaseline` and so on.
QString freePathLike(const QString& path)
{
    const QFileInfo file(path);
    auto free = path;
    for (int number = 1; QFileInfo::exists(free) || QFileInfo(free).isSymLink(); ++number)
        free = file.dir().filePath(file.completeBaseName() + QString("-restored-%1.leaseline").arg(number));
    return free;
}

bool copyContent(QFile& from, QFile& to)
{
    if (!from.seek(0))
        return false;
    for (QByteArray piece; !(piece = from.read(1 << 20)).isEmpty();) {
        if (to.write(piece) != piece.size())
            return false;
    }
    return platform::flushToDisk(to) && to.size() == from.size();
}

struct FilesInUse {
    std::mutex mutex;
    std::vector<std::weak_ptr<TrackedFile>> all;
    std::map<QString, std::weak_ptr<TrackedFile>> byGivenPath;
};

FilesInUse& filesInUse()
{
    static FilesInUse files;
    return files;
}

} // namespace

Result<TrackedFile::Pointer> TrackedFile::open(const QString& path)
{
    auto file = std::make_shared<TrackedFile>(path);
    auto& files = filesInUse();
    const std::scoped_lock lock(files.mutex);
    std::erase_if(files.all, [](const auto& each) { return each.expired(); });
    std::erase_if(files.byGivenPath, [](const auto& each) { return each.second.expired(); });
    for (const auto& each : files.all) {
        if (const auto same = each.lock(); same && same->isAt(path)) {
            files.byGivenPath[path] = same;
            return same;
        }
    }
    if (!file->m_file->open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return Error{file->m_file->errorString().toLower()};
    file->m_permissions = file->m_file->permissions();
    files.all.push_back(file);
    files.byGivenPath[path] = file;
    return file;
}

Result<TrackedFile::Pointer> TrackedFile::known(const QString& path)
{
    auto& files = filesInUse();
    std::unique_lock lock(files.mutex);
    if (const auto file = files.byGivenPath[path].lock())
        return file;
    lock.unlock();
    return open(path);
}

TrackedFile::TrackedFile(QString path)
    : m_givenPath(std::move(path))
    , m_location(QFileInfo(m_givenPath).canonicalFilePath())
    , m_firstLocation(m_location)
    , m_file(std::make_unique<QFile>(m_givenPath))
{
}

Result<QString> TrackedFile::locate()
{
    const auto lock = reserve();
    // The system is asked again if the file moves between its answer and the check.
    for (QString asked;;) {
        const auto path = platform::pathOfOpenFile(*m_file);
        if (isAt(path))
            return m_location = path;
        if (std::exchange(asked, path) == path)
            break;
    }
    if (isAt(m_location))
        return m_location;
    if (m_isRestoring)
        return restore();
    return Error{"the file is gone, deleted or replaced"};
}

QString TrackedFile::shownPath() const
{
    const auto lock = reserve();
    return m_location == m_firstLocation || isAt(m_givenPath) ? m_givenPath : m_location;
}

QByteArray TrackedFile::firstBytes(qint64 count)
{
    const auto lock = reserve();
    m_file->seek(0);
    return m_file->read(count);
}

void TrackedFile::setRestoring(bool isRestoring)
{
    const auto lock = reserve();
    m_isRestoring = isRestoring;
}

int TrackedFile::restorations() const
{
    const auto lock = reserve();
    return m_restorations;
}

bool TrackedFile::isAt(const QString& path) const
{
    const auto lock = reserve();
    return platform::isAt(*m_file, path);
}

Result<QString> TrackedFile::restore()
{
    const auto failure = [](const QFile& file) {
        return Error{"it was deleted or replaced, and no copy could be made: " + file.errorString().toLower()};
    };
    QDir().mkpath(QFileInfo(m_location).path());
    // The copy gets its name only when it is whole.
    QTemporaryFile copy(m_location + ".XXXXXX.part");
    if (!copy.open() || !copyContent(*m_file, copy))
        return failure(copy);
    copy.setPermissions(m_permissions);
    auto restored = std::make_unique<QFile>(freePathLike(m_location));
    if (!copy.rename(restored->fileName()))
        return failure(copy);
    copy.setAutoRemove(false);
    if (!restored->open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return failure(*restored);
    m_file = std::move(restored);
    ++m_restorations;
    return m_location = m_file->fileName();
}

} // namespace leaseline::recording
