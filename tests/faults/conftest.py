from tests.ballserver.witness.test_courier import witness

__all__ = ["witness"]
