// A bookmark or an old tab has the token of an earlier run. If this browser has since been given
// the new one, go on with that. Only pages from this very port can read it.
const token = localStorage.getItem("token");
const steps = location.pathname.split("/");
if (token && steps[1] !== token) location.replace(`/${token}/${steps.at(-1)}${location.search}`);
