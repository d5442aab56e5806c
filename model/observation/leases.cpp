#include "model/observation/leases.h"

#include <QUuid>

namespace leaseline {

QString hostOfHolder(const QString& holder)
{
    constexpr qsizetype uuidLength = 36;
    const auto split = holder.lastIndexOf('_');
    const auto tail = QStringView(holder).mid(split + 1);
    return split > 0 && tail.size() == uuidLength && !QUuid::fromString(tail).isNull() ? holder.left(split) : holder;
}

bool isSchedulerLease(const QString& name)
{
    return catalog::component(Source::Scheduler).leases.contains(name);
}

} // namespace leaseline
