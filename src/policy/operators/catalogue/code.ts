/** They run or write Python. Presets are scripts, and so are Freestyle modules. */
export const RUNS_SCRIPTS = `
anim: keying_set_export update_animated_transform_constraints
camera: preset_add safe_areas_preset_add
clip: camera_preset_add track_color_preset_add tracking_settings_preset_add
cloth: preset_add
console: autocomplete banner clear clear_line copy copy_as_script delete execute history_append history_cycle indent
  indent_or_autocomplete insert language move paste scrollback_append select_all select_set select_word unindent
fluid: preset_add
info: report_replay
node: node_color_preset_add render_changed
particle: hair_dynamics_preset_add
render: color_management_white_balance_preset_add cycles_integrator_preset_add cycles_performance_preset_add
  cycles_sampling_preset_add cycles_viewport_sampling_preset_add eevee_raytracing_preset_add preset_add
scene: freestyle_module_open gpencil_brush_preset_add gpencil_material_preset_add
script: execute_preset python_file_run reload
sequencer: text_strip_style_preset_add
text: run_script
text_editor: preset_add
wm: interface_theme_preset_add interface_theme_preset_remove interface_theme_preset_save keyconfig_preset_add
  keyconfig_preset_remove operator_preset_add operator_presets_cleanup
`;

/** They pass a parameter to `eval` or `exec`. */
export const EVALUATES_TEXT = `
uilist: entry_add entry_move entry_remove
wm: context_collection_boolean_set context_cycle_array context_cycle_enum context_cycle_int context_menu_enum
  context_modal_mouse context_pie_enum context_scale_float context_scale_int context_set_boolean context_set_enum
  context_set_float context_set_id context_set_int context_set_string context_set_value context_toggle
  context_toggle_enum operator_pie_enum properties_add properties_edit properties_edit_value properties_remove
`;

/** They install or enable code, change preferences or use the network. */
export const INSTALLS = `
asset: asset_download assets_download library_reload_listing
extensions: package_disable package_install package_install_files package_install_marked package_mark_clear
  package_mark_clear_all package_mark_set package_mark_set_all package_obsolete_marked package_show_clear
  package_show_set package_show_settings package_theme_disable package_theme_enable package_uninstall
  package_uninstall_marked package_uninstall_system package_upgrade_all repo_enable_from_drop repo_lock_all
  repo_refresh_all repo_sync repo_sync_all repo_unlock repo_unlock_all status_clear status_clear_errors
  userpref_allow_online userpref_allow_online_popup userpref_show_for_update userpref_show_online userpref_tags_set
preferences: addon_disable addon_enable addon_expand addon_install addon_refresh addon_remove addon_show
  app_template_install asset_library_add asset_library_remove associate_blend autoexec_path_add autoexec_path_remove
  clear_filter copy_prev extension_repo_add extension_repo_remove extension_url_drop keyconfig_activate keyconfig_export
  keyconfig_import keyconfig_remove keyconfig_test keyitem_add keyitem_remove keyitem_restore keymap_restore
  reset_default_theme script_directory_add script_directory_remove start_filter studiolight_copy_settings
  studiolight_install studiolight_new studiolight_uninstall theme_install unassociate_blend
`;

/** They start a browser, an editor, a player or a second Blender. */
export const STARTS_PROGRAMS = `
asset: browse_containing_blend_file open_containing_blend_file
file: external_operation
image: external_edit project_edit
render: play_rendered_anim
text: jump_to_file_at_point
ui: editsource
wm: doc_view doc_view_manual doc_view_manual_ui_context path_open url_open url_open_preset
`;

/** They compile Open Shading Language, which can read files. */
export const COMPILES_SHADERS = `
node: shader_script_update
object: camera_custom_update
text: update_shader
`;
