#include "bzwhy/model/diagnosis.h"

#define REASON_ROW(name, file, kind, confidence, identity)                                         \
    {#file, CAUSE_##kind, CONFIDENCE_##confidence, IDENTITY_##identity},

static const struct {
    const char *name;
    CauseKind kind;
    Confidence confidence;
    Identity identity;
} reasons[] = {REASONS(REASON_ROW)};

Diagnosis diagnosis_of(Reason reason) {
    return (Diagnosis){
        .reason = reason, .kind = reasons[reason].kind, .confidence = reasons[reason].confidence};
}

Identity reason_identity(Reason reason) {
    return reasons[reason].identity;
}

const char *reason_name(Reason reason) {
    return reasons[reason].name;
}

const char *confidence_name(Confidence confidence) {
    static const char *const names[] = {"possible", "likely", "certain"};
    return names[confidence];
}

const Note *diagnosis_note(const Diagnosis *diagnosis, NoteKind kind) {
    vec_each (note, &diagnosis->notes)
        if (note->kind == kind)
            return note;
    return NULL;
}
