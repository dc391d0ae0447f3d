# Sourced before Java starts. Under the C locale Java cannot open a path that has an accent.
case "$(locale charmap 2>/dev/null)" in
  ANSI_X3.4-1968 | US-ASCII | "") export LC_ALL=C.UTF-8 ;;
esac
