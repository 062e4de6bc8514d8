#include <stdexcept>
#include <thread>

#include "compiler/api/testing.h"

namespace irc_api_testing {
namespace {

class Stack : public ApiTest {
 protected:
  Stack() { irc_pop_context(); }
  static irc_frame_kind TopKind() { return irc_frame_get_kind(irc_top_frame()); }

  irc_insertion_point *point = irc_insertion_point_at_end(irc_module_get_body(module));
  irc_location *location = irc_location_file("a.x", 1, 2), *later = irc_location_file("a.x", 3, 4);
};

TEST_F(Stack, GettersAreNullWhenUnset) {
  EXPECT_EQ(irc_top_frame(), nullptr);
  EXPECT_EQ(TopKind(), IRC_FRAME_KIND_NONE);
  EXPECT_EQ(irc_current_context(), nullptr);
  ASSERT_EQ(irc_push_context(context), IRC_STATUS_OK);
  EXPECT_EQ(TopKind(), IRC_FRAME_KIND_CONTEXT);
  EXPECT_EQ(irc_current_context(), context);
  EXPECT_EQ(irc_current_insertion_point(), nullptr);
  EXPECT_EQ(irc_current_location(), nullptr);
  EXPECT_EQ(irc_pop_context(), IRC_STATUS_OK);
  EXPECT_EQ(irc_current_context(), nullptr);
}

TEST_F(Stack, ALocationPushesItsContext) {
  irc_push_location(location);
  EXPECT_EQ(TopKind(), IRC_FRAME_KIND_LOCATION);
  EXPECT_EQ(irc_current_context(), context);
  EXPECT_EQ(irc_current_location(), location);
  EXPECT_EQ(irc_pop_location(), IRC_STATUS_OK);
}

TEST_F(Stack, AnInsertionPointPushesItsContext) {
  irc_push_insertion_point(point);
  EXPECT_EQ(TopKind(), IRC_FRAME_KIND_INSERTION_POINT);
  EXPECT_EQ(irc_current_context(), context);
  EXPECT_EQ(irc_current_insertion_point(), point);
  EXPECT_EQ(irc_pop_insertion_point(), IRC_STATUS_OK);
}

TEST_F(Stack, AFrameOfTheSameContextInherits) {
  irc_push_location(location);
  irc_push_insertion_point(point);
  EXPECT_EQ(irc_current_location(), location);
  irc_push_location(later);
  EXPECT_EQ(irc_current_insertion_point(), point);
  irc_push_context(context);
  EXPECT_EQ(irc_current_insertion_point(), point);
  EXPECT_EQ(irc_current_location(), later);
  irc_pop_context();
  irc_pop_location();
  EXPECT_EQ(irc_current_location(), location);
}

TEST_F(Stack, AFrameOfAnotherContextClears) {
  irc_push_location(location);
  irc_push_insertion_point(point);
  irc_push_context(other);
  EXPECT_EQ(irc_current_insertion_point(), nullptr);
  EXPECT_EQ(irc_current_location(), nullptr);
  irc_location *foreign = irc_location_unknown();
  // Nothing comes back from further down.
  IRC_WITH_LOCATION(later) EXPECT_EQ(irc_current_insertion_point(), nullptr);
  IRC_WITH_INSERTION_POINT(point) EXPECT_EQ(irc_current_location(), nullptr);
  irc_pop_context();
  EXPECT_EQ(irc_current_insertion_point(), point);
  EXPECT_EQ(irc_current_location(), location);
  irc_push_location(foreign);
  EXPECT_EQ(irc_current_context(), other);
  EXPECT_EQ(irc_current_insertion_point(), nullptr);
}

TEST_F(Stack, AnUnbalancedPopNamesBothKindsAndPopsNothing) {
  irc_push_insertion_point(point);
  EXPECT_EQ(irc_pop_location(), IRC_STATUS_ERROR);
  EXPECT_EQ(Errors(),
            "error: irc_pop_location is unbalanced: it pops a location, but the top frame is an insertion point\n");
  EXPECT_EQ(irc_pop_context(), IRC_STATUS_ERROR);
  EXPECT_THAT(Errors(), HasSubstr("it pops a context, but the top frame is an insertion point"));
  EXPECT_EQ(irc_pop_insertion_point(), IRC_STATUS_OK);
  EXPECT_EQ(irc_pop_insertion_point(), IRC_STATUS_ERROR);
  EXPECT_THAT(irc_last_error(), HasSubstr("it pops an insertion point, but the stack is empty"));
}

TEST_F(Stack, EachThreadHasItsOwn) {
  irc_push_location(location);
  std::thread([this] {
    EXPECT_EQ(irc_top_frame(), nullptr);
    IRC_WITH_CONTEXT(other) EXPECT_EQ(irc_current_context(), other);
  }).join();
  EXPECT_EQ(irc_current_location(), location);
}

TEST_F(Stack, AScopePopsHoweverItIsLeft) {
  int runs = 0;
  IRC_WITH_CONTEXT(context) runs++;
  IRC_WITH_CONTEXT(context) {
    if (runs++) break;
    runs = 100;
  }
  [&] {
    IRC_WITH_LOCATION(location) {
      IRC_WITH_INSERTION_POINT(point) return;
    }
    runs = 100;
  }();
  auto throws = [&] {
    IRC_WITH_CONTEXT(context) throw std::runtime_error("out");
  };
  EXPECT_THROW(throws(), std::runtime_error);
  EXPECT_EQ(runs, 2);
  EXPECT_EQ(irc_top_frame(), nullptr);
}

TEST_F(Stack, AScopeIsSkippedIfItsPushFails) {
  irc_push_context(context);
  IRC_WITH_LOCATION(nullptr) ADD_FAILURE();
  EXPECT_EQ(Errors(), "error: irc_push_location needs a location, but got null\n");
  EXPECT_EQ(TopKind(), IRC_FRAME_KIND_CONTEXT);
}

TEST_F(Stack, AScopeReportsAndDropsFramesLeftAboveIt) {
  IRC_WITH_CONTEXT(context) irc_push_location(location);
  EXPECT_THAT(Errors(), HasSubstr("it pops a context, but the top frame is a location"));
  EXPECT_EQ(irc_top_frame(), nullptr);
}

TEST_F(Stack, DestroyingAContextTakesItsFramesAway) {
  irc_push_location(location);
  IRC_WITH_CONTEXT(other) irc_context_destroy(std::exchange(other, nullptr));
  EXPECT_EQ(irc_current_location(), location);
}

TEST_F(Stack, AConstructorNeedsAContext) {
  EXPECT_EQ(irc_type_index(), nullptr);
  EXPECT_STREQ(irc_last_error(), "irc_type_index needs a context, but this thread's stack is empty");
}

}  // namespace
}  // namespace irc_api_testing
