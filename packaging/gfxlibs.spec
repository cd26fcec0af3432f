# A release build has no debugging information.
%global debug_package %{nil}

# The package of AMD's that gfxlibs-rocm-device-libs stands for, and the LLVM of its ROCm.
%{!?rocm_version: %global rocm_version 18}
%{!?rocm_llvm: %global rocm_llvm 18}
%global rocm_llvm_dir %{_lib}/rocm/llvm

Name:           gfxlibs
Version:        0.2.0
Release:        1%{?dist}
Summary:        Tools for the device libraries of AMD GPUs
# The licences of the crates that the command is linked with are in THIRD-PARTY.
License:        MIT OR Apache-2.0
Source0:        %{name}-%{version}.tar.gz
Source1:        %{name}-%{version}-vendor.tar.gz

BuildRequires:  cargo >= 1.88
BuildRequires:  gcc-c++
BuildRequires:  libffi-devel
BuildRequires:  libxml2-devel
BuildRequires:  libzstd-devel
BuildRequires:  llvm19-devel
BuildRequires:  zlib-devel
# For the check.
BuildRequires:  clang >= 18
BuildRequires:  lld
BuildRequires:  llvm
Requires:       %{name}-libraries = %{version}-%{release}
Recommends:     clang >= 18
Recommends:     lld
Recommends:     llvm

%description
The gfxlibs command builds and installs the libraries, and checks, runs and
measures kernels without a GPU.

%package libraries
Summary:        Device libraries for AMD GPUs
BuildArch:      noarch
Conflicts:      %{name} < 0.2.0

%description libraries
A replacement for the ocml, ockl, opencl, asanrtl and oclc bitcode that clang
links into HIP and OpenCL kernels. It lies in %{_prefix}/lib/gfxlibs, in the
layout of a ROCm root, and so can be installed beside AMD's.

# Its files are the same on any host, but AMD's place for them is not.
%package rocm-device-libs
Summary:        Device libraries for AMD GPUs, in the place of AMD's
Provides:       rocm-device-libs = %{rocm_version}
Conflicts:      rocm-device-libs

%description rocm-device-libs
A replacement for the ocml, ockl, opencl, asanrtl and oclc bitcode that clang
links into HIP and OpenCL kernels. It lies where AMD's package has its own, so
ROCm's clang links it with no flag, and comgr can be built against it.

%prep
%setup -q -a 1

%build
export CARGO_HOME="$PWD/cargo-home"
cargo build --release --frozen
scripts/notices >THIRD-PARTY

%install
scripts/stage "${CARGO_TARGET_DIR:-target}/release/gfxlibs" "%{buildroot}%{_prefix}"
"%{buildroot}%{_bindir}/gfxlibs" install --destdir "%{buildroot}" --prefix "%{_prefix}" --oldest-clang %{rocm_llvm} \
    --bitcode-dir "%{rocm_llvm_dir}/lib/clang/%{rocm_llvm}/amdgcn/bitcode" \
    --include-dir "%{rocm_llvm_dir}/include" --cmake-dir "%{_lib}/cmake/AMDDeviceLibs"

%check
scripts/smoke "%{buildroot}%{_bindir}/gfxlibs" "%{buildroot}%{_prefix}/lib/gfxlibs"
scripts/smoke "%{buildroot}%{_bindir}/gfxlibs" "%{buildroot}%{_prefix}/%{rocm_llvm_dir}/lib/clang/%{rocm_llvm}"

%files
%license LICENSE-APACHE LICENSE-MIT THIRD-PARTY
%doc README.md docs examples
%{_bindir}/gfxlibs
%{_mandir}/man1/gfxlibs*.1*
%{_datadir}/bash-completion/completions/gfxlibs
%{_datadir}/fish/vendor_completions.d/gfxlibs.fish
%{_datadir}/zsh/site-functions/_gfxlibs

%files libraries
%license LICENSE-APACHE LICENSE-MIT
%{_prefix}/lib/gfxlibs

%files rocm-device-libs
%license LICENSE-APACHE LICENSE-MIT
%{_prefix}/%{rocm_llvm_dir}/lib/clang/%{rocm_llvm}/amdgcn
%{_prefix}/%{rocm_llvm_dir}/include/oc*.h
%{_prefix}/%{rocm_llvm_dir}/include/gfxlibs
%{_prefix}/%{_lib}/cmake/AMDDeviceLibs

%changelog
* Wed Dec 30 2026 The gfxlibs developers - 0.2.0-1
- Split off gfxlibs-libraries, and add gfxlibs-rocm-device-libs.

* Fri Dec 25 2026 The gfxlibs developers - 0.1.0-1
- First release.
