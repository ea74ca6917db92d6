
#line 1 "pigarena-call"
// This follows the bot's own code, where its function and its types can be seen. PIG_CALL is the call.
#ifdef __cplusplus
#include <exception>
#include <string_view>
#include <type_traits>

template <class PigValue> static char pig_letter(const PigValue &pig_value) {
    if constexpr (std::is_pointer_v<PigValue>) {
        return pig_word(pig_value, -1);
    } else if constexpr (std::is_convertible_v<PigValue, std::string_view>) {
        std::string_view pig_text = pig_value;
        return pig_word(pig_text.empty() ? "" : pig_text.data(), (int)pig_text.size());
    } else if constexpr (std::is_enum_v<PigValue>) {
#pragma push_macro("ROLL")
#pragma push_macro("HOLD")
#undef ROLL
#undef HOLD
        if constexpr (requires { PigValue::ROLL; PigValue::HOLD; }) {
            return pig_number((long)pig_value, pig_value == PigValue::ROLL, pig_value == PigValue::HOLD);
        } else if constexpr (requires { PigValue::Roll; PigValue::Hold; }) {
            return pig_number((long)pig_value, pig_value == PigValue::Roll, pig_value == PigValue::Hold);
        } else if constexpr (requires { PigValue::roll; PigValue::hold; }) {
            return pig_number((long)pig_value, pig_value == PigValue::roll, pig_value == PigValue::hold);
        } else {
            return pig_number((long)pig_value, 0, 0);
        }
#pragma pop_macro("ROLL")
#pragma pop_macro("HOLD")
    } else {
        return PIG_NUMBER((long)pig_value);
    }
}

char pig_ask(const int *pig_given, int pig_careful) {
    // An exception that nothing catches leaves its stack to be read.
    [[maybe_unused]] static auto pig_handler = std::set_terminate([] {
        try {
            if (std::current_exception()) throw;
        } catch (const std::exception &pig_error) {
            pig_fail("Exception", pig_error.what());
        } catch (...) {
        }
        pig_fail("Exception", "something was thrown and not caught");
    });
    if (!pig_careful) return pig_letter(PIG_CALL);
    try {
        return pig_letter(PIG_CALL);
    } catch (...) {
        return 0;
    }
}
#else
char pig_ask(const int *pig_given, int pig_careful) {
    __auto_type pig_value = PIG_CALL;
    if (_Generic(pig_value, char *: 1, const char *: 1, default: 0)) {
        return pig_word((const char *)(__INTPTR_TYPE__)pig_value, -1);
    }
    return PIG_NUMBER((long)(__INTPTR_TYPE__)pig_value);
}
#endif
