#include "model/observation/target.h"

namespace leaseline {

const catalog::Component* Target::scrapedComponent() const
{
    const auto* info = catalog::infoOf(source);
    return info != nullptr && name == QLatin1StringView(info->id) ? nullptr : catalog::findComponent(source);
}

QString nameOf(GapCause cause)
{
    switch (cause) {
    case GapCause::Unreachable: return "unreachable";
    case GapCause::Timeout: return "timeout";
    case GapCause::Denied: return "denied";
    case GapCause::HttpError: return "http-error";
    case GapCause::Empty: return "empty";
    case GapCause::Malformed: return "malformed";
    case GapCause::Standby: return "standby";
    case GapCause::NotExposed: return "not-exposed";
    case GapCause::Lagging: return "lagging";
    case GapCause::NotRecording: break;
    }
    return "not-recording";
}

} // namespace leaseline
