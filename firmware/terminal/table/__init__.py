"""Tables of playing cards. These modules are on the heap only while the player is at one."""
