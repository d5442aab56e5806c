// A load tool's log.

#include "model/phaselog/logreader.h"

#include <QBuffer>

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size)
{
    using namespace leaseline::phaselog;
    QByteArray bytes(data, qsizetype(size));
    QBuffer log(&bytes);
    if (!log.open(QIODevice::ReadOnly))
        std::abort();
    const auto phases = readPhases(log);
    const auto isSound = [](const LoggedPhase& each) { return each.from.date.isValid() && !each.name.contains('\n'); };
    if (phases ? std::ssize(*phases) > mostPhases || !std::ranges::all_of(*phases, isSound)
               : phases.error().message.isEmpty())
        std::abort();
    return 0;
}
